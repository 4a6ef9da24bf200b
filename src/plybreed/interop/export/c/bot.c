/* The functions of bot.h, over the kernels in entries.py. Each `bot_` becomes the library's name. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

#define BOT_API EXPORTED
#include "interface.h"

enum { WORD = 8, DEFAULT_SEED = 1 };

struct bot_handle {
    Machine machine;
    int64_t result;
    int64_t position[LENGTH_position]; /* the last good one */
    char text[LENGTH_text];
};

#define BUFFER(name) ((void *)(bot->machine.memory + BUFFER_##name))
#define CALL(name, ...)                                                         \
    call_entry(&bot->machine, ENTRY_##name, sizeof((int64_t[]){0, __VA_ARGS__}) / WORD - 1, \
               (int64_t[]){0, __VA_ARGS__} + 1, &bot->result)
#define TRY(call)                     \
    do {                              \
        int code = (call);            \
        if (code) return code;        \
    } while (0)
#define REQUIRE(pointers) \
    if (!bot || !(pointers)) return refuse(bot, BAD_ARGUMENT, "A pointer is NULL.")

static int refuse(bot_handle *bot, int code, const char *message) {
    if (bot) bot->machine.message = message;
    return code;
}

/* After a call that writes the position. */
static int keep_or_undo(bot_handle *bot, int code) {
    if (code)
        memcpy(BUFFER(position), bot->position, sizeof bot->position);
    else
        memcpy(bot->position, BUFFER(position), sizeof bot->position);
    return code;
}

/* After a call that leaves a text, and returns its length. */
static int give_text(bot_handle *bot, const char **text) {
    memcpy(bot->text, BUFFER(text), bot->result);
    bot->text[bot->result] = '\0';
    *text = bot->text;
    return 0;
}

static int give_words(bot_handle *bot, const void *source, int64_t length, void *target,
                      int32_t *count) {
    REQUIRE(count && (target || *count <= 0));
    bool fits = length <= *count;
    *count = (int32_t)length;
    if (!fits) return refuse(bot, BAD_ARGUMENT, "The array has too little room.");
    if (length) memcpy(target, source, length * WORD);
    return refuse(bot, 0, "");
}

/* It leaves the move's index as the result. */
static int find(bot_handle *bot, const char *move) {
    size_t length = strnlen(move, LENGTH_text);
    memcpy(BUFFER(text), move, length);
    return CALL(find_move, length);
}

const char *bot_facts(void) {
    static const char text[] = {
#embed "facts.json" suffix(, 0)
    };
    return text;
}

const char *bot_licences(void) {
    static const char text[] = {
#embed "licences.txt" suffix(, 0)
    };
    return text;
}

int bot_open(bot_handle **opened) {
    if (!opened) return BAD_ARGUMENT;
    bot_handle *bot = calloc(1, sizeof *bot);
    int code = bot ? open_machine(&bot->machine) : OUT_OF_MEMORY;
    if (!code) code = bot_start(bot, DEFAULT_SEED);
    if (code) bot_close(bot);
    *opened = code ? NULL : bot;
    return code;
}

void bot_close(bot_handle *bot) {
    if (bot) close_machine(&bot->machine);
    free(bot);
}

const char *bot_error(const bot_handle *bot) {
    return bot ? bot->machine.message : "There is no bot: its handle is NULL.";
}

int bot_start(bot_handle *bot, int64_t seed) {
    REQUIRE(true);
    return keep_or_undo(bot, CALL(start, seed));
}

int bot_set_up(bot_handle *bot, const int64_t *numbers, int32_t count) {
    REQUIRE(numbers);
    if (0 < count && count <= LENGTH_words) memcpy(BUFFER(words), numbers, (size_t)count * WORD);
    return keep_or_undo(bot, CALL(set_up, count));
}

int bot_play(bot_handle *bot, const char *move) {
    REQUIRE(move);
    TRY(find(bot, move));
    return keep_or_undo(bot, CALL(play, bot->result));
}

int bot_choose(bot_handle *bot, const bot_options *options, const char **move) {
    REQUIRE(move);
    bot_options given = options ? *options : (bot_options){.seed = DEFAULT_SEED};
    bool is_sane = 0 <= given.seconds && given.seconds < 1e12;
    int64_t microseconds = is_sane ? (int64_t)ceil(given.seconds * 1e6) : -1;
    TRY(CALL(choose, given.level, given.nodes, given.depth, microseconds, given.seed));
    return bot_move_name(bot, bot->result, move);
}

int bot_set_style(bot_handle *bot, int32_t style) {
    REQUIRE(true);
    return CALL(set_style, style);
}

int bot_roll(bot_handle *bot, int64_t seed, const char **move) {
    REQUIRE(move);
    TRY(CALL(roll, seed));
    return bot_move_name(bot, bot->result, move);
}

int bot_get_status(bot_handle *bot, bot_status *status) {
    REQUIRE(status);
#define FILL_IN(name) \
    TRY(CALL(name));  \
    status->name = (int32_t)bot->result
    FILL_IN(mover);
    FILL_IN(over);
    FILL_IN(winner);
    FILL_IN(move_count);
    FILL_IN(plies);
    return 0;
}

int bot_move_name(bot_handle *bot, int32_t index, const char **move) {
    REQUIRE(move);
    TRY(CALL(move_name, index));
    return give_text(bot, move);
}

int bot_is_secret(bot_handle *bot, const char *move, int32_t viewer, int32_t *secret) {
    REQUIRE(move && secret);
    TRY(find(bot, move));
    TRY(CALL(is_secret, bot->result, viewer));
    *secret = (int32_t)bot->result;
    return 0;
}

int bot_describe(bot_handle *bot, int32_t viewer, const char **picture) {
    REQUIRE(picture);
    TRY(CALL(describe, viewer));
    return give_text(bot, picture);
}

#define GIVE(target, buffer, ...) \
    REQUIRE(true);                \
    TRY(CALL(__VA_ARGS__));       \
    return give_words(bot, BUFFER(buffer), bot->result, target, count)

int bot_chances(bot_handle *bot, double *shares, int32_t *count) { GIVE(shares, numbers, chances); }
int bot_returns(bot_handle *bot, double *values, int32_t *count) { GIVE(values, numbers, returns); }
int bot_scores(bot_handle *bot, double *points, int32_t *count) { GIVE(points, numbers, scores); }

int bot_board(bot_handle *bot, int32_t viewer, int64_t *cells, int32_t *count) {
    GIVE(cells, words, board, viewer);
}

int bot_extra(bot_handle *bot, int32_t viewer, int64_t *numbers, int32_t *count) {
    GIVE(numbers, words, extra, viewer);
}

int bot_save(bot_handle *bot, int64_t *words, int32_t *count) {
    REQUIRE(true);
    return give_words(bot, bot->position, LENGTH_position, words, count);
}

int bot_restore(bot_handle *bot, const int64_t *words, int32_t count) {
    REQUIRE(words);
    if (count != LENGTH_position) return refuse(bot, BAD_POSITION, "That is no position of this bot's.");
    memcpy(BUFFER(position), words, sizeof bot->position);
    return keep_or_undo(bot, CALL(mover));
}

/* Uses an exported bot as a game would, and prints what it is told. `bot.h` is Pig's. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bot.h"

#define EXPECT(code, call)                                                    \
    do {                                                                      \
        int got = (call);                                                     \
        if (got != (code)) {                                                  \
            printf("line %d gave %d: %s\n", __LINE__, got, bot_error(bot));   \
            exit(1);                                                          \
        }                                                                     \
    } while (0)
#define OK(call) EXPECT(BOT_OK, call)

enum { THREADS = 3, RECORD_BYTES = 1 << 16 };

/* A whole game, in which each move's seed is its ply. */
static void *play_a_game(void *record) {
    bot_handle *bot = NULL;
    bot_status status;
    const char *move;
    OK(bot_open(&bot));
    for (;;) {
        OK(bot_get_status(bot, &status));
        if (status.over) break;
        bot_options options = {.nodes = 300, .seed = status.plies};
        if (status.mover == BOT_CHANCE)
            OK(bot_roll(bot, status.plies, &move));
        else
            OK(bot_choose(bot, &options, &move));
        strcat(strcat(record, move), " ");
        OK(bot_play(bot, move));
    }
    double returns[BOT_SIDES];
    int32_t count = BOT_SIDES;
    OK(bot_returns(bot, returns, &count));
    sprintf(strchr(record, 0), "\n%d %g %g", status.winner, returns[0], returns[1]);
    EXPECT(BOT_NO_MOVE, bot_choose(bot, NULL, &move));
    bot_close(bot);
    return NULL;
}

static void make_mistakes(void) {
    static int64_t before[BOT_POSITION_WORDS], after[BOT_POSITION_WORDS];
    static char long_name[1 << 20];
    bot_handle *bot = NULL;
    const char *move;
    int32_t count = 0;
    OK(bot_open(&bot));
    EXPECT(BOT_BAD_ARGUMENT, bot_save(bot, NULL, &count));
    OK(bot_save(bot, before, &count));

    memset(long_name, 'x', sizeof long_name - 1);
    EXPECT(BOT_ILLEGAL_MOVE, bot_play(bot, long_name));
    EXPECT(BOT_ILLEGAL_MOVE, bot_play(bot, ""));
    puts(bot_error(bot));
    EXPECT(BOT_ILLEGAL_MOVE, bot_move_name(bot, -1, &move));
    EXPECT(BOT_NO_MOVE, bot_roll(bot, 1, &move));
    EXPECT(BOT_BAD_ARGUMENT, bot_play(bot, NULL));
    EXPECT(BOT_BAD_ARGUMENT, bot_play(NULL, "roll"));
    EXPECT(BOT_BAD_ARGUMENT, bot_set_style(bot, BOT_STYLES + 1));
    OK(bot_set_style(bot, 0));
    EXPECT(BOT_BAD_ARGUMENT, bot_choose(bot, &(bot_options){.level = 11}, &move));
    EXPECT(BOT_BAD_ARGUMENT, bot_choose(bot, &(bot_options){.seconds = -1}, &move));
    EXPECT(BOT_BAD_ARGUMENT, bot_board(bot, BOT_SIDES, after, &count));
    EXPECT(BOT_BAD_POSITION, bot_restore(bot, after, BOT_POSITION_WORDS));
    EXPECT(BOT_BAD_POSITION, bot_restore(bot, before, 1));
    EXPECT(BOT_BAD_POSITION, bot_set_up(bot, after, 1 << 30));
    OK(bot_save(bot, after, &count));
    OK(memcmp(before, after, sizeof before));

    OK(bot_play(bot, "roll"));
    double chances[BOT_MAX_MOVES];
    count = BOT_MAX_MOVES;
    OK(bot_chances(bot, chances, &count));
    printf("%d %.4f\n", count, chances[0]);
    OK(bot_restore(bot, before, BOT_POSITION_WORDS));
    OK(bot_chances(bot, chances, &count) + count);
    bot_close(bot);
}

int main(void) {
    static char records[THREADS][RECORD_BYTES];
    pthread_t threads[THREADS];
    puts(BOT_PLAYER);
    make_mistakes();
    for (int index = 0; index < THREADS; index++)
        pthread_create(&threads[index], NULL, play_a_game, records[index]);
    for (int index = 0; index < THREADS; index++) {
        pthread_join(threads[index], NULL);
        puts(records[index]);
    }
    return 0;
}

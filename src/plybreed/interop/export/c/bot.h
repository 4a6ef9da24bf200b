/* A bot that plybreed exported, with its game's rules.
 *
 * A handle is one game in progress, and a bot that can play any side of it. Handles share nothing,
 * so each may think on a thread of its own. One handle serves one thread at a time.
 *
 * A function that returns int gives BOT_OK or an error's code. An error leaves the game as it was.
 * Texts are UTF-8. One that a handle gives lasts until the next call that gives a text.
 */
#ifndef BOT_H
#define BOT_H

#include <stdint.h>

#ifndef BOT_API
#define BOT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

$facts

/* Errors */
#define BOT_OK 0
$errors

#define BOT_CHANCE (-2)     /* the mover while dice roll */
#define BOT_EVERYONE (-3)   /* in bot_set_up, the mover where all sides choose at once */
#define BOT_NOBODY (-1)     /* the winner of a game that is drawn, or not over */
#define BOT_ALL_SEEING (-1) /* a viewer from whom nothing is hidden */

typedef struct bot_handle bot_handle;

typedef struct {
    int32_t mover; /* a side from 0, or BOT_CHANCE */
    int32_t over;  /* 1 or 0 */
    int32_t winner;
    int32_t move_count; /* of legal moves, or of the outcomes of chance */
    int32_t plies;
} bot_status;

/* A limit that is 0 is not given. With none, the bot thinks as it was exported. */
typedef struct {
    int32_t level; /* from 1 to BOT_LEVELS */
    int32_t depth;
    int64_t nodes;
    double seconds;
    int64_t seed; /* from 0. It settles ties, mixed moves, and guesses at what is hidden */
} bot_options;

/* The facts above and more, as JSON, and the notices that must go with this library. */
BOT_API const char *bot_facts(void);
BOT_API const char *bot_licences(void);

/* A new handle, at the start of a game. On an error it is NULL. */
BOT_API int bot_open(bot_handle **bot);
BOT_API void bot_close(bot_handle *bot);

/* What went wrong in the handle's last call. It is empty if nothing did. */
BOT_API const char *bot_error(const bot_handle *bot);

/* Start a new game. The seed, from 0, settles any deal. */
BOT_API int bot_start(bot_handle *bot, int64_t seed);

/* Go on from a position of a game that was written with the kit. `numbers` has the mover, the extra
 * numbers, and then the cells in the order of bot_board. */
BOT_API int bot_set_up(bot_handle *bot, const int64_t *numbers, int32_t count);

BOT_API int bot_play(bot_handle *bot, const char *move);

/* The bot's move for the side that is to move, from what that side can see. It does not play it.
 * `options` may be NULL. */
BOT_API int bot_choose(bot_handle *bot, const bot_options *options, const char **move);

/* Which of its cast makes this handle's choices from now on: from 1 to BOT_STYLES, as bot_facts lists
 * their names and descriptions. A handle begins with 0, which is the player that was exported. */
BOT_API int bot_set_style(bot_handle *bot, int32_t style);

/* An outcome of chance, drawn by its probability. It does not play it. */
BOT_API int bot_roll(bot_handle *bot, int64_t seed, const char **move);

BOT_API int bot_get_status(bot_handle *bot, bot_status *status);

/* The legal moves, by an index from 0. */
BOT_API int bot_move_name(bot_handle *bot, int32_t index, const char **move);

/* Whether a move should be kept from a side, as a card that is dealt to another is. */
BOT_API int bot_is_secret(bot_handle *bot, const char *move, int32_t viewer, int32_t *secret);

/* The game's own picture for a side or BOT_ALL_SEEING. It is empty if the game has none. */
BOT_API int bot_describe(bot_handle *bot, int32_t viewer, const char **picture);

/* The next five fill an array that has room for `*count` numbers, and set `*count` to how many they
 * gave. If there is too little room, that is how much is needed. */

/* Each outcome's probability, by its index. There are none unless chance is to move. */
BOT_API int bot_chances(bot_handle *bot, double *chances, int32_t *count);

/* What each side gets from the game. There are none until it is over. */
BOT_API int bot_returns(bot_handle *bot, double *returns, int32_t *count);

/* Each side's points so far. There are none where they could tell of what is hidden. */
BOT_API int bot_scores(bot_handle *bot, double *scores, int32_t *count);

/* The cell at x and y, from the bottom left, is at x * BOT_HEIGHT + y. It is 0, a piece from 1 or a
 * count, or BOT_HIDDEN if the viewer cannot see it. The same goes for the extra numbers. */
BOT_API int bot_board(bot_handle *bot, int32_t viewer, int64_t *cells, int32_t *count);
BOT_API int bot_extra(bot_handle *bot, int32_t viewer, int64_t *numbers, int32_t *count);

/* A position with its history, as BOT_POSITION_WORDS words: for undo, or a saved game. Any handle of
 * this library can restore it. */
BOT_API int bot_save(bot_handle *bot, int64_t *words, int32_t *count);
BOT_API int bot_restore(bot_handle *bot, const int64_t *words, int32_t count);

#ifdef __cplusplus
}
#endif

#endif

/*
$licences*/

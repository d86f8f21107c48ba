/* The speed baseline: a careful scalar C simulator of Nap under the standard rules,
 * with `counter+greedy` in every seat. One thread.
 *
 *   cc -O3 -march=native -o yardstick yardstick.c && ./yardstick PLAYERS DEALS
 *
 * A card is rank * 4 + suit, and a set of cards is a 52-bit mask.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef uint64_t Cards;
static const Cards CLUBS = 0x1111111111111, ACES = 0xFull << 48;

static inline Cards lowest(Cards c) { return c & -c; }
static inline Cards highest(Cards c) { return 1ull << (63 - __builtin_clzll(c)); }
static inline Cards suit_of(Cards card) { return CLUBS << (__builtin_ctzll(card) & 3); }
static inline Cards above(Cards card) { return -(card << 1); }
static inline Cards either(Cards first, Cards second) { return first ? first : second; }

static uint64_t state = 1;
static inline uint64_t next_random(void) {
    uint64_t z = state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static inline Cards best_suit(Cards hand) {
    uint64_t best = 0;
    for (int suit = 0; suit < 4; suit++) {
        Cards held = hand & CLUBS << suit;
        uint64_t key = (uint64_t)__builtin_popcountll(held) << 56 | held >> suit << 2 | suit;
        best = key > best ? key : best;
    }
    return hand & CLUBS << (best & 3);
}

static inline int counter(Cards hand) {
    int bid = __builtin_popcountll(best_suit(hand)) - 1 + __builtin_popcountll(hand & ACES);
    return bid > 5 ? 5 : bid;
}

static inline int greedy_tricks(Cards *hands, int players, int declarer) {
    Cards trumps = suit_of(lowest(best_suit(hands[declarer])));
    int leader = declarer, tricks = 0;
    for (int trick = 0; trick < 5; trick++) {
        Cards hand = hands[leader];
        Cards best = highest(either(hand & (leader == declarer ? trumps : ~trumps), hand));
        Cards led = suit_of(best);
        int winner = leader, seat = leader, declarer_played = leader == declarer;
        hands[leader] ^= best;
        for (int turn = 1; turn < players; turn++) {
            seat = seat + 1 == players ? 0 : seat + 1;
            Cards legal = either(hands[seat] & led, hands[seat]);
            Cards beating = (suit_of(best) & above(best)) | (best & trumps ? 0 : trumps);
            Cards winners = !declarer_played || winner == declarer ? legal & beating : 0;
            Cards card = lowest(either(winners, either(legal & ~trumps, legal)));
            if (card & beating) best = card, winner = seat;
            declarer_played |= seat == declarer;
            hands[seat] ^= card;
        }
        tricks += winner == declarer;
        leader = winner;
    }
    return tricks;
}

int main(int argc, char **argv) {
    int players = argc == 3 ? atoi(argv[1]) : 0;
    long deals = argc == 3 ? atol(argv[2]) : 0;
    if (players < 2 || players > 6 || deals < 1)
        return fputs("usage: yardstick PLAYERS(2-6) DEALS\n", stderr), 2;

    uint8_t pack[52];
    for (int card = 0; card < 52; card++) pack[card] = card;
    long chips[6] = {0}, declared[6] = {0}, made[6] = {0};
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);

    for (long deal = 0; deal < deals; deal++) {
        Cards hands[6];
        int bid = 0, declarer = 0;
        for (int seat = 0, top = 0; seat < players; seat++) {
            uint64_t random = next_random();
            Cards hand = 0;
            for (int i = 0; i < 5; i++, top++) {
                __uint128_t wide = (__uint128_t)random * (52 - top);
                int pick = top + (int)(wide >> 64);
                uint8_t card = pack[pick];
                random = (uint64_t)wide;
                pack[pick] = pack[top], pack[top] = card;
                hand |= 1ull << card;
            }
            hands[seat] = hand;
            int offer = counter(hand);
            if (offer > bid) bid = offer, declarer = seat;
        }
        int success = greedy_tricks(hands, players, declarer) >= bid;
        int stake = success ? (bid == 5 ? 10 : bid) : -bid;
        for (int seat = 0; seat < players; seat++)
            chips[seat] += seat == declarer ? stake * (players - 1) : -stake;
        declared[bid]++, made[bid] += success;
    }

    clock_gettime(CLOCK_MONOTONIC, &end);
    double seconds = end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9;
    printf("{\"deals_per_second\": %.0f, \"chips_per_deal\": [", deals / seconds);
    for (int seat = 0; seat < players; seat++)
        printf("%s%.5f", seat ? ", " : "", (double)chips[seat] / deals);
    printf("], \"contracts\": [");
    for (int bid = 1; bid <= 5; bid++)
        printf("%s{\"bid\": %d, \"declared\": %ld, \"made\": %ld}", bid > 1 ? ", " : "", bid,
               declared[bid], made[bid]);
    puts("]}");
}

// The ants' choice rule. The team weighs up to 32 options, a lane each.
#pragma once
#include "team.cuh"

constexpr int MOST_OPTIONS = 32;
constexpr float FAINTEST = 1e-28f;  // the least attraction of an open option: far from denormals, which GPUs flush

// The option of greatest attraction if `exploit`, otherwise one drawn in proportion to attraction; -1 when every
// attraction is zero. `draw` is a uniform 32-bit number.
template <class Attraction> DEVICE int choose(int options, bool exploit, u32 draw, Attraction attraction) {
    float weights[MOST_OPTIONS / LANES] = {};
    u32 top = 0;  // non-negative floats order as their bits do
    int top_option = -1;
    for (int held = 0; held < MOST_OPTIONS / LANES && held * LANES < options; held++) {
        int option = held * LANES + lane();
        weights[held] = option < options ? attraction(option) : 0;
        u32 bits = same_bits<u32>(weights[held]);
        top_option = bits > top ? option : top_option;
        top = greater(top, bits);
    }
    u32 team_top = team_max(top);
    if (!team_top) return -1;
    if (exploit) return LANES == 1 ? top_option : lowest_bit(ballot(top == team_top));

    // Whole tickets, so that the sums do not depend on the order of adding. The scale is a power of two that
    // gives the top weight 2^25 to 2^26 of them.
    float scale = same_bits<float>((254 + 25 - (team_top >> 23)) << 23);
    u32 reached[MOST_OPTIONS / LANES] = {}, total = 0;
    for (int held = 0; held < MOST_OPTIONS / LANES && held * LANES < options; held++) {
        reached[held] = total + prefix_sum(u32(int(weights[held] * scale)));
        total = broadcast(reached[held], LANES - 1);
    }
    u32 ticket = scaled_below(draw, total);
    int passed = 0;
    for (int held = 0; held < MOST_OPTIONS / LANES && held * LANES < options; held++)
        passed += count_bits(ballot(reached[held] <= ticket));
    return passed;
}

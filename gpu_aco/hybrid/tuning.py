"""The tuned constants of `hybrid`, each with its reason. Those of its kernels are in `kernels/tuning.cuh`.

P is the size of a population, and T the weight of edge entropy. "Did alike" means that the final gaps were
within the noise of each other.
"""

from typing import NamedTuple

# The size and life of a population: schedule.py

# P tours live for about 12·√P generations. 9 did a little better in a second, and 13 in longer runs.
GENERATIONS_PER_SQRT_POPULATION = 12
# In space and on matrices a population needs this many times the generations. With 1, points in a cube and
# roads ended half as far again from the optimum. With 2, random matrices did.
SLOWER_OFF_THE_PLANE = 1.6
# Above this many cities, such a generation has more conflicts than one combined edit holds, so the
# generations grow with the root of the cities. At 100,000 that made a short run's tour 0.7% shorter in space.
COMBINED_IN_FULL_UP_TO = 20_000
MANY_FIXED = 0.1  # edges per city. So many, as in a plotter's strokes, make a larger tour wind as in space
BUILDING_GENERATIONS = 20  # building a tour costs about as much as this many generations on it
# The same for so few cities in the plane that the tours stay in the cache, which makes generations cheaper.
CACHED_BUILDING_GENERATIONS, CACHED_BELOW = 28, 30_000
LONGEST_LIFE = 3  # times its natural generations that a population may take when the budget has them to spare
FEWEST_TOURS = 4  # below this, kicks on the best tour alone do better
MOST_TOURS = 5000  # about the number of teams that a large GPU runs at once
# With no limit given, P is 100 at 1,000 cities and falls to 16 at a million, so that the run stays short.
USUAL_TOURS, USUAL_TOURS_UP_TO, USUAL_TOURS_DECAY = 100, 1000, 0.265
# On 500 to 700 cities, populations of 30 in turn found the optimum more often than one large population. So a
# first population has at most one tour per 16 cities, but at least 32 tours, and the next ones grow.
CITIES_PER_TOUR, SMALL_POPULATION, GROWTH = 16, 32, 1.15
WARMTHS = 0.6, 1.0  # shares of T for such populations in turn: most small problems do better cooler, not all
PILOT_SHARE = 1 / 32  # of the next population's work: a pilot gives an early tour for about 3% of the budget
FEWEST_PILOT_TOURS = 8
# Where that share affords fewer tours, a pilot runs only if building the main population takes this many
# seconds, and then on a larger share. It cuts the gap meanwhile to about a quarter.
LONG_WAIT, LARGEST_PILOT_SHARE = 5.0, 1 / 20
# A search ends early once this many populations, each of at least this size, have found the best length.
AGREEING_POPULATIONS, AGREEING_SIZE = 3, 100
# After a tenth of its time, a population that is on course for less than this share of its natural
# generations drops its longest tours. With many fixed edges that cut the gap to a quarter; 1.4 did worse.
REVIEW_AT, LEAST_GENERATIONS_SHARE = 0.1, 0.8
LEAST_DROPPED = 0.15  # of its tours, since dropping any costs about a generation

# The stages of a population's life, as shares of it: evolution.py

PERTURBING_FROM, PERTURBING_BY = 0.2, 20  # at first crossover gains most; the second is in generations
EXTRA_CYCLES_FROM = 0.5  # from the start, they cost an eighth more and gained nothing
EXTRA_CYCLES = 6  # AB-cycles that may be added to one whose subtours cannot be merged; 4 to 15 did alike
COLD_FROM = 0.75  # T is 0 from here on; 0.7 did a little better than 0.9
INTENSIFYING_FROM, INTENSIFYING_EVERY = 0.9, 3  # one generation in three is then the best tour's alone
# In the last generations all ants work on the best tour. It had what the others could give after four of
# them at 40,000 cities, and after eight at 400,000. Each costs about half of an ordinary generation.
FEWEST_LAST_GENERATIONS, LAST_GENERATIONS_PER_DECADE, LAST_GENERATIONS_COST = 3, 4.5, 0.5
# The first generations run cold, and their gain shows how much there is to choose between edges. Most
# problems gain 0.7% or more. Evenly stippled art gains 0.3%, and came out best at a fifth of the usual T.
GAUGE_GENERATIONS, USUAL_GAIN, COOLEST = 2, 0.007, 0.15
JOIN_BY = 0.9  # the best tour so far is a donor from here on, so that both it and the population count
PATIENCE = 10  # cold generations with no shorter tour, after which a population has converged

# The work of one generation: population.py

# One tour in this many lends its ants to the best tour so far. With 4 that tour is a third closer to the
# optimum in mid-run, and with none a half further. It costs the final tour about a seventh of its gap.
LENDING_EVERY = 10
SEARCHES_PER_KICK = 16  # local searches with no kick; 15 to 30 did alike, and better than kicks alone
LONE_KICKS = 16  # times the usual number of kicks, for a tour that has no donor
# The most 3-opt moves in one chain. On points, from 3 to 8 gained about what the time cost. With node
# penalties few moves have any gain, so long chains are cheap, and they halved the gap on random matrices.
CHAIN_MOVES, PENALISED_CHAIN_MOVES = 6, 30
COMBINING_ABOVE = 1000  # cities; a smaller tour has few edits per generation, so few conflict
# Long stretches cost a tenth less per city, but only problems this large have enough of them to fill a GPU.
LONG_STRETCHES_FROM = 500_000

# Starting tours: regions.py, matrices.py and long_edges.py

# With 2,048 cities per region, the seams cost more time than the shorter reversals saved. A GPU waits for
# one region, so they are no larger.
REGION_CITIES = 8192
PARTITIONS = 8  # tours from different partitions have their seams in different places, for crossover to mend
UNEVEN = 0.15  # how far from the middle a cut may fall, so that partitions do not all meet at the centre
MOST_MENDING_PASSES = 100
LEAST_MENDING_GAIN = 3  # mean edges per tour and pass: the last few edits took most of the passes
RELAXATION_SHARE = 0.35  # of the time at most, for a matrix's assignment, ascent and candidates
# One starting tour in this many follows a matrix's relaxation. With 1, roads ended twice as far from the
# optimum, and with 4 random matrices and clustered vectors ended several times as far.
GUIDED_EVERY = 2
# An edge is long at 10 times the median. Such edges are reordered if they make up this share of the tour,
# which on evenly spread points they never do.
LONG_EDGE, LONG_EDGES_SHARE = 10, 0.15
SAMPLED_EDGES = 10_000  # that show whether a large tour has such edges, since measuring all takes long
MOST_LONG_EDGES, LONG_EDGES_GENERATIONS = 500, 60  # that takes about half a second
LONG_EDGES_TIME = 0.1  # of the time, at most

# Warm starts: warm.py

# After a change of cities, a few of the kept tours mended it sooner than the best alone, or than all of them.
MENDING_TOURS, MENDING_GENERATIONS = 8, 20
MOST_CHANGED = 0.1  # of the cities, for the old population to be kept
FOCUSED_KICKS = 2  # times `scouts`, per changed city and generation
FOCUSED_SEARCHES = 2  # per kick near a change: its few cities are soon all searched from
# A given tour is dropped if it is this many times as long as a new one. Polishing a random order would take
# quadratic time.
POLISHED_UP_TO = 1.3
POLISHING_ROUNDS = 5  # of local search from every city of a given tour, at most

# Batches of small problems: many.py

BATCH_GROWTH = 1.3  # from one population to the next, while there is time
BATCH_AGREEING_POPULATIONS = (
    4  # that must find a problem's best length before it gives up the rest of its time
)
# A tour near the Held-Karp bound is seldom improved on. So a population of points is done once its gap is
# below this share of the typical spread, times the share of its tours that have the best length, times the
# generations that have seen that length. At 50 cities, 0.1 saved a tenth of the time and doubled the error.
BATCH_CLOSE = 0.08
# Of the usual T. Edge entropy is weighted by length, and a table's penalties make short edges about 2.5 times
# as long. At the usual T, populations took a third more time to reach the same lengths.
TABLE_WARMTH = 0.4


class BatchSchedule(NamedTuple):
    tours: float
    generations: float  # at most
    agreeing: float  # the share of the tours that have the best length when a population is done
    patience: float  # the generations with no shorter tour that must also have passed
    kicks: float  # per tour and generation
    bridges: float  # the most in a kick: the repair undoes a single one most easily on the smallest problems


# Tuned on uniform points, for a mean length at or below that of one run of LKH. Other sizes interpolate.
BATCH_SCHEDULES = {
    19: BatchSchedule(tours=5, generations=8, agreeing=1, patience=2, kicks=6, bridges=6),
    54: BatchSchedule(tours=5, generations=14, agreeing=1, patience=6, kicks=5, bridges=4),
    108: BatchSchedule(tours=11, generations=12, agreeing=0.5, patience=2, kicks=4, bridges=2),
    431: BatchSchedule(tours=72, generations=28, agreeing=0.3, patience=2, kicks=3, bridges=3),
    861: BatchSchedule(tours=104, generations=36, agreeing=0.3, patience=2, kicks=4, bridges=3),
}
# Times the tours, for matrices and constrained problems. With 1, random matrices ended 0.1% longer.
BATCH_HARDER = 2
BATCH_HARDER_PATIENCE = 2  # they have no BATCH_CLOSE to stop the easy problems

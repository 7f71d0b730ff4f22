/* Only a new symbol makes new pairs, so a pair's places are listed once and can only go stale.
 * That needs no hash table and no upkeep of counts: a pair is recounted when its turn comes, and
 * sent to a later queue if it has become rarer. */
#include "pack/pairs.h"

#include <stdbool.h>

/* Symbols from NO_SYMBOL up pair with nothing. */
#define NO_SYMBOL (UINT32_MAX - 1)
#define MERGED UINT32_MAX

/* A queue takes counts that agree in their top bits, which bounds how often a pair is recounted. */
enum {
    EXACT_BITS = 4,
    QUEUES = 32 << EXACT_BITS,
    LOOK_AHEAD = 8
};

struct node {
    uint32_t symbol;
    uint32_t previous;
    uint32_t next;
};

struct pair {
    uint32_t left;
    uint32_t right;
    uint32_t start; /* in `places` */
    uint32_t count;
};

struct queue {
    struct pair *pairs;
    size_t count;
    size_t capacity;
};

struct repair {
    struct node *nodes;
    struct numbers places; /* of the left halves of pairs */
    struct queue queues[QUEUES];
    struct numbers tally; /* by symbol; all zero between uses */
    struct numbers partners;
    struct numbers fresh; /* the places of the symbol whose pairs are being listed */
    struct numbers made;
};

static unsigned queue_of(uint32_t count)
{
    unsigned shift = count >> EXACT_BITS ? 32 - (unsigned)__builtin_clz(count) - EXACT_BITS : 0;
    return (shift << EXACT_BITS) + (count >> shift);
}

static void enqueue(struct repair *repair, struct pair pair)
{
    struct queue *queue = &repair->queues[queue_of(pair.count)];
    if (queue->count == queue->capacity)
        queue->pairs = must_reserve(queue->pairs, &queue->capacity, queue->count + 1, sizeof pair);
    queue->pairs[queue->count++] = pair;
}

/* Queues the pairs that `symbol`, at the given places, forms twice or more on one side. */
static void list_pairs(struct repair *repair, uint32_t symbol, struct sequence places, bool before)
{
    const uint32_t listed = 1U << 31;
    const struct node *nodes = repair->nodes;
    uint32_t *tally = repair->tally.at;
    repair->partners.count = 0;
    uint32_t *partners = numbers_extend(&repair->partners, places.count);
    for (size_t at = 0; at < places.count; at++) {
        if (at + LOOK_AHEAD < places.count)
            __builtin_prefetch(&nodes[places.at[at + LOOK_AHEAD]]);
        const struct node *node = &nodes[places.at[at]];
        uint32_t partner = nodes[before ? node->previous : node->next].symbol;
        partners[at] = before && partner == symbol ? NO_SYMBOL : partner;
        if (partners[at] < NO_SYMBOL)
            tally[partner]++;
    }
    for (size_t at = 0; at < places.count; at++) {
        uint32_t partner = partners[at];
        if (partner >= NO_SYMBOL || tally[partner] < 2)
            continue;
        if (tally[partner] < listed) {
            struct pair pair = {before ? partner : symbol, before ? symbol : partner,
                                (uint32_t)repair->places.count, tally[partner]};
            enqueue(repair, pair);
            numbers_extend(&repair->places, pair.count);
            tally[partner] = listed + pair.start;
        }
        uint32_t place = places.at[at];
        repair->places.at[tally[partner]++ - listed] = before ? nodes[place].previous : place;
    }
    for (size_t at = 0; at < places.count; at++)
        if (partners[at] < NO_SYMBOL)
            tally[partners[at]] = 0;
}

static bool stands_at(const struct node *nodes, struct pair pair, uint32_t place)
{
    return nodes[place].symbol == pair.left && nodes[nodes[place].next].symbol == pair.right;
}

static uint32_t drop_stale_places(struct repair *repair, struct pair pair)
{
    uint32_t *places = repair->places.at + pair.start;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < pair.count; at++) {
        if (at + LOOK_AHEAD < pair.count)
            __builtin_prefetch(&repair->nodes[places[at + LOOK_AHEAD]]);
        places[kept] = places[at];
        kept += stands_at(repair->nodes, pair, places[at]);
    }
    return kept;
}

/* A pair's places lie far apart, and waiting for them is most of the work. */
static void prefetch_next_pairs(const struct repair *repair, const struct queue *queue, size_t at)
{
    if (at + LOOK_AHEAD >= queue->count)
        return;
    __builtin_prefetch(repair->places.at + queue->pairs[at + LOOK_AHEAD].start);
    struct pair soon = queue->pairs[at + LOOK_AHEAD / 2];
    for (uint32_t place = 0; place < soon.count && place < LOOK_AHEAD; place++) {
        const struct node *node = &repair->nodes[repair->places.at[soon.start + place]];
        __builtin_prefetch(node - 1);
        __builtin_prefetch(node + 2);
    }
}

static void replace_pair(struct repair *repair, struct pair pair)
{
    struct node *nodes = repair->nodes;
    uint32_t symbol = (uint32_t)repair->tally.count;
    numbers_add(&repair->tally, 0);
    numbers_add(&repair->made, pair.left);
    numbers_add(&repair->made, pair.right);
    repair->fresh.count = 0;
    for (uint32_t at = 0; at < pair.count; at++) {
        uint32_t place = repair->places.at[pair.start + at];
        /* In a run of one symbol, places overlap. */
        if (!stands_at(nodes, pair, place))
            continue;
        struct node *right = &nodes[nodes[place].next];
        right->symbol = MERGED;
        nodes[right->next].previous = place;
        nodes[place].next = right->next;
        nodes[place].symbol = symbol;
        numbers_add(&repair->fresh, place);
    }
    struct sequence fresh = {repair->fresh.at, repair->fresh.count};
    list_pairs(repair, symbol, fresh, false);
    list_pairs(repair, symbol, fresh, true);
}

static void list_first_pairs(struct repair *repair, uint32_t node_count, uint32_t symbols)
{
    const struct node *nodes = repair->nodes;
    uint32_t *ends = must_calloc((size_t)symbols + 1, sizeof *ends);
    uint32_t *places = must_calloc(node_count, sizeof *places);
    for (uint32_t place = 0; place < node_count; place++)
        if (nodes[place].symbol < NO_SYMBOL)
            ends[nodes[place].symbol + 1]++;
    for (uint32_t symbol = 1; symbol < symbols; symbol++)
        ends[symbol] += ends[symbol - 1];
    for (uint32_t place = 0; place < node_count; place++)
        if (nodes[place].symbol < NO_SYMBOL)
            places[ends[nodes[place].symbol]++] = place;
    for (uint32_t symbol = 0, start = 0; symbol < symbols; start = ends[symbol++])
        list_pairs(repair, symbol, (struct sequence){places + start, ends[symbol] - start}, false);
    free(places);
    free(ends);
}

/* One chain of nodes, with NO_SYMBOL before and after each sequence. */
static uint32_t link_nodes(struct repair *repair, const struct sequences *sequences)
{
    size_t count = sequences->items.count + sequences_count(sequences) + 1;
    struct node *nodes = repair->nodes = must_calloc(count, sizeof *nodes);
    for (uint32_t place = 0; place < count; place++)
        nodes[place] = (struct node){NO_SYMBOL, place - 1, place + 1};
    for (size_t index = 0, place = 1; index < sequences_count(sequences); index++, place++) {
        struct sequence sequence = sequences_get(sequences, index);
        for (size_t at = 0; at < sequence.count; at++)
            nodes[place++].symbol = sequence.at[at];
    }
    return (uint32_t)count;
}

struct numbers pairs_replace(struct sequences *sequences, uint32_t symbols)
{
    struct repair repair = {0};
    uint32_t node_count = link_nodes(&repair, sequences);
    memset(numbers_extend(&repair.tally, symbols), 0, symbols * sizeof *repair.tally.at);
    list_first_pairs(&repair, node_count, symbols);

    for (unsigned current = QUEUES; current-- > 2;) {
        struct queue *queue = &repair.queues[current];
        for (size_t at = 0; at < queue->count; at++) {
            struct pair pair = queue->pairs[at];
            prefetch_next_pairs(&repair, queue, at);
            pair.count = drop_stale_places(&repair, pair);
            if (queue_of(pair.count) == current)
                replace_pair(&repair, pair);
            else if (pair.count >= 2)
                enqueue(&repair, pair);
        }
        free(queue->pairs);
    }

    sequences->items.count = sequences->ends.count = 0;
    for (uint32_t place = 1; place < node_count; place = repair.nodes[place].next) {
        if (repair.nodes[place].symbol == NO_SYMBOL)
            sequences_end(sequences);
        else
            numbers_add(&sequences->items, repair.nodes[place].symbol);
    }
    free(repair.nodes);
    free(repair.places.at);
    free(repair.tally.at);
    free(repair.partners.at);
    free(repair.fresh.at);
    return repair.made;
}

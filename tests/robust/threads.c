/* Threads race to be the first to use a machine, and then a handle made from it. Each must get a
 * lone thread's answers. Run this under ThreadSanitizer too. */
#include "errands.h"

#include "check.h"

#include <pthread.h>

enum {
    THREADS = 4,
    ROUNDS = 3
};

struct race {
    pthread_barrier_t line;
    const pmutab_machine *machine;
    const void *handle; /* shared if not NULL; otherwise each thread makes its own */
    const struct stop *stop;
    transcript usual;
};

static void *compete(void *argument)
{
    struct race *race = argument;
    const struct stop *stop = race->stop;
    pmutab_error error = {0};
    transcript learnt = 0;
    pthread_barrier_wait(&race->line);
    pmutab_status status = race->handle
                               ? stop->errand->read(race->handle, stop->text, &learnt, &error)
                               : run_stop(race->machine, stop, &learnt, &error);
    if (status != stop->outcome || (status == PMUTAB_OK && learnt != race->usual)) {
        fprintf(stderr, "%s '%s': %s\n", stop->errand->name, stop->text, error.message);
        check_failed(__FILE__, __LINE__, "a thread got another answer");
    }
    pthread_barrier_wait(&race->line); /* counting a process must find the same threads */
    return NULL;
}

static void run_race(struct race *race)
{
    pthread_t threads[THREADS];
    CHECK(pthread_barrier_init(&race->line, NULL, THREADS) == 0);
    for (int at = 0; at < THREADS; at++)
        CHECK(pthread_create(&threads[at], NULL, compete, race) == 0);
    for (int at = 0; at < THREADS; at++)
        CHECK(pthread_join(threads[at], NULL) == 0);
    pthread_barrier_destroy(&race->line);
}

static void try_stop(const pmutab_db *db, const struct trip *trip, const struct stop *stop)
{
    struct race race = {.stop = stop};
    for (int round = 0; round <= 2 * ROUNDS; round++) {
        pmutab_error error = {0};
        pmutab_machine *machine = open_trip(db, trip, &error);
        CHECK(machine);
        void *handle = NULL;
        if (round % 2 && stop->errand->make)
            handle = stop->errand->make(machine, stop->text, &error);
        race.machine = machine;
        race.handle = handle;
        if (round)
            run_race(&race);
        else if (run_stop(machine, stop, &race.usual, &error) != stop->outcome)
            check_failed(stop->text, 0, error.message);
        if (handle)
            stop->errand->close(handle);
        pmutab_machine_close(machine);
    }
}

int main(int argc, char **argv)
{
    bool is_linux = false;
    pmutab_db *db = open_tables(argc, argv, &is_linux);
    for (const struct trip *trip = trips; trip < trips + trip_count; trip++)
        for (const struct stop *stop = trip->stops; stop->errand; stop++)
            if (trip->needs_linux == is_linux)
                try_stop(db, trip, stop);
    pmutab_db_close(db);
    return 0;
}

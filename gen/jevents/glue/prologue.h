/* Written by `pmutab-gen jevents`; do not edit.
 *
 * perf's pmu-events.h, for Linux 6.12 or 7.3, over a pmutab table image. Three parts follow: the
 * decoder of pmutab's runtime, the glue to perf, and the image. The code is under the MIT licence;
 * the image keeps the licence of the JSON that it was made from. */

/* perf builds with -Werror, and these warnings concern its own style. */
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#pragma GCC diagnostic ignored "-Wredundant-decls"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wswitch-default"
#pragma GCC diagnostic ignored "-Wswitch-enum"

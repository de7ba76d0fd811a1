/* Threads that leave the process's signals to the main one. */
#pragma once

#include <pthread.h>

/* As pthread_create(), which gives 0 or an error number. The thread blocks every signal but those
 * of its own faults, so a file size limit fails its write instead of ending the process. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

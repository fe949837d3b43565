/* Talus: diggable soil and affordable grain pools. MIT OR Apache-2.0.
 * Generated from src/ffi; to refresh it, run `TALUS_BLESS=1 cargo test --test header`. */

#ifndef TALUS_H
#define TALUS_H

#include <stddef.h>
#include <stdint.h>

/**
 * What every fallible function returns: `TALUS_OK`, or a `TALUS_ERROR_` code that `talus_last_error` explains.
 */
typedef int32_t talus_status;

/**
 * Success.
 */
#define TALUS_OK 0

/**
 * A pointer, size, enum or number is missing, unknown, not finite or out of range. Nothing changed.
 */
#define TALUS_ERROR_INVALID_ARGUMENT 1

/**
 * The system refused an allocation. The handle is still usable, and no soil or grain is lost.
 */
#define TALUS_ERROR_OUT_OF_MEMORY 2

/**
 * The sleep controller is already armed.
 */
#define TALUS_ERROR_ALREADY_ARMED 3

/**
 * The sleep controller is not armed.
 */
#define TALUS_ERROR_NOT_ARMED 4

/**
 * The pool's grain count changed while armed, unannounced.
 */
#define TALUS_ERROR_COUNT_CHANGED 5

/**
 * The sleep controller is armed on another pool.
 */
#define TALUS_ERROR_WRONG_POOL 6

/**
 * A handle was called from inside one of its own callbacks.
 */
#define TALUS_ERROR_BUSY 7

/**
 * A callback returned a value other than 0.
 */
#define TALUS_ERROR_CALLBACK_FAILED 8

/**
 * The progress callback cancelled the call. The next one resumes the work.
 */
#define TALUS_ERROR_CANCELLED 9

/**
 * A body id was never issued, or its body has been removed.
 */
#define TALUS_ERROR_STALE_BODY 10

/**
 * Snapshot bytes are truncated, altered, of another kind or of a newer format.
 */
#define TALUS_ERROR_BAD_SNAPSHOT 11

/**
 * A fault inside the library. The handle that met it can only be destroyed.
 */
#define TALUS_ERROR_POISONED 12

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of this thread's last failed call, or "" if none has failed. Never null.
 * The next failed call on this thread overwrites it.
 */
const char *talus_last_error(void);

/**
 * The library's version, as "major.minor.patch".
 */
const char *talus_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TALUS_H */

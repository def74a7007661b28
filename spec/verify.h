/* What a schema cannot say about the tables, checked so that the passes can rely on it.
 *
 * Each gives NULL, or a complaint about the row named `*culprit`.
 */
#ifndef VSK_SPEC_VERIFY_H
#define VSK_SPEC_VERIFY_H

const char *vsk_verify_profile(const void *row, const char **culprit);
const char *vsk_verify_spec(const void *row, const char **culprit);

#endif

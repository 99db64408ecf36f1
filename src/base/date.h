/* Dates and times as seconds since 1970, in the Gregorian calendar. A time without a zone is taken
 * as UTC, so that results do not depend on where they are worked out. */
#ifndef ASSAY_BASE_DATE_H
#define ASSAY_BASE_DATE_H

#include "base/number.h"

/* Reads all `length` bytes as 2024-03-09 or 2024/03/09, then perhaps T or a space and 14:05, with
 * optional seconds, fraction and zone (Z, UTC, +01, +0100, +01:00). */
bool date_parse_iso(const char *text, size_t length, double *seconds);

/* Reads all `length` bytes by a pattern of Java's SimpleDateFormat, as ARFF uses. Two-digit years
 * run from 1969 to 2068. */
bool date_parse_pattern(const char *pattern, const char *text, size_t length, double *seconds);

/* Whether it starts with a date in a common form that date_parse_iso does not read: 09/03/2024,
 * 9 Mar 24, March 2024. */
bool date_is_in_other_form(const char *text);

/* The first letter of the pattern that date_parse_pattern does not know, or NUL. */
char date_pattern_unknown_letter(const char *pattern);

/* As 2024-03-09, with 14:05:00 and its milliseconds only where they are not zero. A moment outside
 * the years 1 to 9999 stays a number. */
NumberText date_text(double seconds);

#endif

// OpenCL C's scalar and vector types on the host: their names, sizes and ranges, and how to load,
// store and print a number of each.
#ifndef RUNTIME_LAUNCH_ELEMENT_H
#define RUNTIME_LAUNCH_ELEMENT_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    NUMBER_CHAR,
    NUMBER_UCHAR,
    NUMBER_SHORT,
    NUMBER_USHORT,
    NUMBER_INT,
    NUMBER_UINT,
    NUMBER_LONG,
    NUMBER_ULONG,
    NUMBER_HALF,
    NUMBER_FLOAT,
    NUMBER_DOUBLE,
    NUMBER_COUNT
} NumberType;

// A struct is an opaque run of lanes: uints if its size allows, else uchars.
typedef struct {
    NumberType number;
    unsigned lanes; // a 3-vector has three, and the size of four
    size_t size;
    bool is_struct;
} ElementType;

// Wide enough for every value of every NumberType.
typedef long double Number;

const char *number_name(NumberType type);
size_t number_size(NumberType type);
bool number_is_real(NumberType type);
Number number_minimum(NumberType type);
Number number_maximum(NumberType type);

Number number_load(NumberType type, const void *bytes);
// Integers wrap, as they do in a kernel.
void number_store(NumberType type, Number value, void *bytes);
guint64 number_load_bits(NumberType type, const void *bytes);
void number_store_bits(NumberType type, guint64 bits, void *bytes);
// With enough digits to tell any two values of the type apart.
char *number_format(NumberType type, Number value);
// As a person would write it: the fewest digits that give this very value, and "1.0" for a float.
char *number_spell(NumberType type, Number value);

ElementType element_vector(NumberType number, unsigned lanes);
ElementType element_struct(size_t size);
// Knows the built-in names, such as "uchar16" and "unsigned int".
bool element_from_name(const char *name, ElementType *type);
// One number, or "(1, 2, 3)".
char *element_format(ElementType type, const void *bytes);

#endif

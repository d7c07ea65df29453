// Reading inputs, writing outputs, and finding the rest of the installation.
#ifndef TOOL_FILES_H
#define TOOL_FILES_H

#include <glib.h>
#include <stdbool.h>

// The path of a file that is installed beside the running executable.
char *sibling_path(const char *name);

// The name of an input in messages: "-" is "<stdin>".
const char *input_name(const char *path);

// Reads a kernel, from standard input if path is "-". The error's message does not hold the path.
GString *read_source(const char *path, GError **error);

// Writes to standard output if path is NULL or "-". A regular file is replaced in one step, through
// any symbolic links, so a failure leaves it as it was. Prints the reason for a failure.
bool write_output(const char *path, const char *bytes, size_t length);

// The path without "." and "..": relative if it is under the current folder, else absolute.
char *path_from_here(const char *path);

// Makes the folder and its parents if need be. Whether it can then be written to.
bool make_folder(const char *path, int mode);

// Deletes a folder of our own making, and all that it holds.
void remove_tree(const char *path);

// Whether both paths exist and lead to one file.
bool same_file(const char *path, const char *other);

#endif

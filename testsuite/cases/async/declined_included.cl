// A kernel in an included file is checked, and never edited.
// expect: finding missing-wait
// expect: remark not repaired: it is in an included file
// expect: unchanged
#include "fetch.clh"

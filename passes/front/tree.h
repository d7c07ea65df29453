// The lifted tree: a plain, typed form of the parse, with explicit loads and conversions.
#ifndef PASSES_FRONT_TREE_H
#define PASSES_FRONT_TREE_H

#include "passes/front/source.h"

#include <stdint.h>

typedef struct Type Type;
typedef struct Decl Decl;
typedef struct Node Node;

typedef enum {
    SPACE_NONE, // a value, not an object
    SPACE_GLOBAL,
    SPACE_LOCAL,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
    SPACE_GENERIC
} Space;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER, // enums too
    TYPE_FLOAT,   // half, float and double, by size
    TYPE_VECTOR,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_EVENT,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_OTHER
} TypeKind;

typedef struct {
    const char *name; // empty for an anonymous member
    const Type *type;
    int64_t offset; // in bytes
} Field;

// Typedefs are resolved. Sizes are those of a 64-bit device.
struct Type {
    TypeKind kind;
    Space space; // where an object of this type lives; for a pointer's target, see `element`
    bool is_const, is_volatile, is_restrict;
    bool is_signed;
    bool is_union;
    bool size_varies;     // between devices: size_t, pointers, bool, and what holds them
    int64_t size, align;  // in bytes; 0 if incomplete
    int64_t count;        // an array's elements or a vector's lanes
    const Type *element;  // of a pointer, array or vector
    GPtrArray *fields;    // of Field, for a record
    const char *spelling; // as clang prints it, with typedef names and qualifiers
};

typedef enum {
    DECL_FUNCTION,
    DECL_PARAMETER,
    DECL_VARIABLE,
    DECL_ENUMERATOR,
    DECL_TYPE, // a typedef, struct, union or enum
    DECL_LABEL
} DeclKind;

struct Decl {
    DeclKind kind;
    const char *name;
    const Type *type; // for a function, what it returns
    Span span;        // the declaration (a function's definition), in whole macro invocations
    Span name_span;
    Decl *function; // the owner of a parameter, local or label; NULL at program scope

    // Variables, parameters and enumerators
    Node *definition;      // a local's NODE_DEFINE
    bool is_assigned;      // itself the target of =, op=, ++ or --; initialising does not count
    bool is_address_taken; // by &, or by decay of an array that it is or holds
    bool has_value;        // an enumerator, or a program-scope integer constant
    int64_t value;

    // Functions
    GPtrArray *locals; // of Decl: what its body declares; set by function_body()
    bool is_kernel;
    bool is_builtin;       // has no definition, and no prototype in the user's files
    GPtrArray *parameters; // of Decl

    // Private to the front end.
    Node *body;
    void *cursor;
};

// Kids are listed after each kind. Those in brackets may be NULL.
typedef enum {
    // Objects (lvalues): type->space says where they live; on a value it means nothing.
    // Reading one is a NODE_LOAD.
    NODE_VARIABLE,  // `decl`
    NODE_DEREF,     // pointer
    NODE_SUBSCRIPT, // pointer, integer; in this order even if written `i[p]`
    NODE_MEMBER,    // record (op OP_DOT) or pointer to it (OP_ARROW); `field`
    NODE_LANES,     // vector or pointer to it, and the index if written `v[i]`: a swizzle
    NODE_COMPOUND,  // a NODE_LIST: `(int4)(...)` or `(T){...}`
    NODE_STRING,
    NODE_PAREN, // inner; an object if that is one. Members and lanes of a value are values too

    // Values
    NODE_INTEGER,     // `value`: a literal, or an enumerator (`decl`)
    NODE_FLOAT,       // `real`
    NODE_SIZEOF,      // `value`; also alignof and vec_step. Its operand is not lifted
    NODE_LOAD,        // object
    NODE_DECAY,       // array object
    NODE_ADDRESS,     // object
    NODE_CONVERT,     // value: an implicit conversion
    NODE_CAST,        // value: a written one
    NODE_REINTERPRET, // value: as_T()
    NODE_UNARY,       // value
    NODE_BINARY,      // left, right; includes &&, || and the comma
    NODE_ASSIGN,      // object, value; op is OP_NONE for `=`, OP_ADD for `+=`, ...
    NODE_INCREMENT,   // object; op is OP_ADD or OP_SUB; `is_postfix`
    NODE_CHOICE,      // condition, then, else
    NODE_CALL,        // the arguments; `decl` is the function
    NODE_LIST,        // initialisers

    // Statements. Their spans include the closing `;`.
    NODE_BLOCK,       // statements, less empty ones; `decl` if it is a function's body
    NODE_DECLARATION, // NODE_DEFINEs
    NODE_DEFINE,      // [initialiser]; `decl`
    NODE_EXPRESSION,  // expression
    NODE_IF,          // condition, then, [else]
    NODE_FOR,         // [init statement], [condition], [step], body
    NODE_WHILE,       // NULL, condition, NULL, body: as for NODE_FOR
    NODE_DO,          // NULL, condition, NULL, body
    NODE_SWITCH,      // value, body
    NODE_CASE,        // [value; NULL for `default`], statement
    NODE_LABEL,       // statement; `decl`
    NODE_GOTO,        // `decl`
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, // [value]
    NODE_EMPTY,

    // Not modelled: `a ?: b`, statement expressions, blocks, asm, designators... Its kids may be
    // run in any order or not at all, and its objects may be read and written.
    NODE_OTHER
} NodeKind;

enum { LOOP_INIT, LOOP_CONDITION, LOOP_STEP, LOOP_BODY };

typedef enum {
    OP_NONE,
    OP_MUL,
    OP_DIV,
    OP_REM,
    OP_ADD,
    OP_SUB,
    OP_SHL,
    OP_SHR,
    OP_LT,
    OP_GT,
    OP_LE,
    OP_GE,
    OP_EQ,
    OP_NE,
    OP_AND,
    OP_XOR,
    OP_OR,
    OP_LOGICAL_AND,
    OP_LOGICAL_OR,
    OP_COMMA,
    OP_PLUS,
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_NOT,
    OP_DOT,
    OP_ARROW
} Operator;

struct Node {
    NodeKind kind;
    Operator op;
    const Type *type; // void for statements
    Node *parent;
    Node **kids;
    int kid_count;
    int position; // in parent->kids
    int size;     // nodes in this subtree

    // Covers the node in whole macro invocations, so it may cover more: see node_is_exact().
    Span span;
    // The node's own text, if its first and last tokens are written in the file, be it within a
    // macro's argument; see node_written_span().
    Span written;
    bool starts_in_text;

    bool is_postfix;
    bool is_from_compiler; // a literal from a predefined macro, whose value may vary by device
    bool has_hint;         // a loop under #pragma unroll or the like, which its span leaves out
    Decl *decl;
    const Field *field;
    int64_t value;
    double real;
};

// Declares `kid` and visits each kid that is not NULL.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_KID(kid, node)                                                                    \
    for (Node *kid = node_next_kid(node, -1); kid; kid = node_next_kid(node, kid->position))
// Declares `each` and visits `root` and all below it, parents first.
#define FOR_EACH_NODE(each, root) for (Node *each = (root); each; each = node_next(each, root))
// NOLINTEND(bugprone-macro-parentheses)

Node *node_next_kid(const Node *node, int position);
Node *node_next(const Node *node, const Node *root);

bool node_is_object(const Node *node);
bool node_is_loop(const Node *node);
bool node_is_statement(const Node *node);
bool node_holds(const Node *outer, const Node *inner); // true for the node itself
bool node_calls(const Node *node, const char *builtin);
// Same operators on the same declarations and literals, whatever the brackets.
bool node_equal(const Node *a, const Node *b);

Node *node_skip_parens(const Node *node);
// Also skips loads and implicit conversions: what the user sees.
Node *node_skip_implicit(const Node *node);
// The variable that this object or loaded value is, as a whole; otherwise NULL.
Decl *node_variable(const Node *node);
// The variable that holds this object, through members, lanes and array elements; or NULL if it
// is reached through a pointer.
Decl *node_container(const Node *object);
Decl *node_function(const Node *node);
// The loop or switch that a break or continue belongs to.
Node *node_jump_target(const Node *jump);

// Whether node->span is this node's text and no other's, so that it can be copied or replaced.
// A whole macro invocation can be exact; a part of one never is.
bool node_is_exact(const Node *node);
// Also finds the text of a node within a macro's argument. Such text may be expanded many times.
bool node_written_span(const Node *node, Span *span);

bool type_is_scalar(const Type *type); // an integer or a pointer
bool type_is_byte(const Type *type);
// A vector's element; any other type itself.
const Type *type_lane(const Type *type);
// These two hold for scalars and for vectors.
bool type_is_real(const Type *type);
bool type_is_half(const Type *type);
// Whether it is one of OpenCL's scalar or vector types, such as `uint` or `float4`.
bool names_number_type(const char *word);
// The spelling without address space and qualifiers at the top level, to declare a variable with.
char *type_unqualified(Arena *arena, const Type *type);
const char *operator_text(Operator op);
bool operator_compares(Operator op);

#endif

#include "runtime/model/changes.h"

#include <string.h>

enum { TABLE_LIMIT = 1 << 24 };

static bool is_same_point(const Point *a, const Point *b)
{
    return a->named_hash == b->named_hash || a->shaped_hash == b->shaped_hash;
}

// For stretches that are too long to align: a point is changed if the other has none like it.
static void mark_strangers(const Point *points, unsigned count, const Point *others,
                           unsigned other_count, bool *changed)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < other_count; i++)
        g_hash_table_add(known, (gpointer)&others[i].named_hash);
    for (unsigned i = 0; i < count; i++)
        changed[i] = !g_hash_table_contains(known, &points[i].named_hash);
}

// Clears the marks of a longest common subsequence.
static void align(const Point *a, unsigned rows, const Point *b, unsigned columns, bool *a_changed,
                  bool *b_changed)
{
    size_t width = columns + 1;
    if ((rows + 1) * width > TABLE_LIMIT) {
        mark_strangers(a, rows, b, columns, a_changed);
        mark_strangers(b, columns, a, rows, b_changed);
        return;
    }
    g_autofree guint16 *longest = g_new0(guint16, (rows + 1) * width);
    for (unsigned i = rows; i-- > 0;)
        for (unsigned j = columns; j-- > 0;)
            longest[i * width + j] =
                is_same_point(&a[i], &b[j])
                    ? longest[(i + 1) * width + j + 1] + 1
                    : MAX(longest[(i + 1) * width + j], longest[i * width + j + 1]);
    for (unsigned i = 0, j = 0; i < rows && j < columns;) {
        if (is_same_point(&a[i], &b[j]))
            a_changed[i++] = b_changed[j++] = false;
        else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
            i++;
        else
            j++;
    }
}

static void mark_changes(const Model *first, const Model *second, bool *a_changed, bool *b_changed)
{
    unsigned rows = first->point_count;
    unsigned columns = second->point_count;
    unsigned start = 0;
    while (start < MIN(rows, columns) &&
           is_same_point(&first->points[start], &second->points[start]))
        start++;
    for (; start < MIN(rows, columns) &&
           is_same_point(&first->points[rows - 1], &second->points[columns - 1]);
         columns--)
        rows--;
    memset(a_changed + start, true, rows - start);
    memset(b_changed + start, true, columns - start);
    align(first->points + start, rows - start, second->points + start, columns - start,
          a_changed + start, b_changed + start);
}

// A changed condition has not been tried until what it leads to has run. Going backwards, this
// does not spread further.
static void mark_chosen(const Model *model, bool *changed)
{
    for (unsigned i = model->point_count; i-- > 0;)
        changed[i] =
            changed[i] || (model->points[i].chooser >= 0 && changed[model->points[i].chooser]);
}

static bool is_same_code(const KernelModel *a, const KernelModel *b)
{
    return a && b && g_str_equal(a->digest, b->digest);
}

Changes *changes_new(const FileModel *const *files, const char *kernel, const char *second_kernel,
                     bool has_own_launch)
{
    Changes *changes = g_new0(Changes, 1);
    const KernelModel *second = file_model_kernel(files[VERSION_SECOND], second_kernel);
    const KernelModel *fast = file_model_kernel(files[VERSION_FAST], second_kernel);
    bool has_fast_paths = fast && !is_same_code(second, fast);
    changes->is_identical =
        !has_fast_paths && !has_own_launch &&
        is_same_code(file_model_kernel(files[VERSION_ORIGINAL], kernel), second);
    Model **models = changes->models;
    models[VERSION_ORIGINAL] = model_new(files[VERSION_ORIGINAL], kernel);
    if (models[VERSION_ORIGINAL] && !changes->is_identical) {
        models[VERSION_SECOND] = model_new(files[VERSION_SECOND], second_kernel);
        models[VERSION_FAST] =
            has_fast_paths ? model_new(files[VERSION_FAST], second_kernel) : NULL;
    }
    changes->log = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int version = 0; version < VERSION_COUNT; version++) {
        unsigned count = models[version] ? models[version]->point_count + 1 : 1;
        changes->changed[version] = g_new0(bool, count);
        changes->confirmed[version] = g_new0(bool, count);
    }
    for (int version = VERSION_SECOND; version < VERSION_COUNT; version++) {
        if (!models[version] || !models[VERSION_ORIGINAL])
            continue;
        g_autofree bool *unwanted = g_new0(bool, models[VERSION_ORIGINAL]->point_count + 1);
        mark_changes(models[VERSION_ORIGINAL], models[version],
                     version == VERSION_SECOND ? changes->changed[VERSION_ORIGINAL] : unwanted,
                     changes->changed[version]);
    }
    for (int version = 0; version < VERSION_COUNT; version++)
        if (models[version])
            mark_chosen(models[version], changes->changed[version]);
    return changes;
}

void changes_free(Changes *changes)
{
    for (int version = 0; version < VERSION_COUNT; version++) {
        g_clear_pointer(&changes->models[version], model_free);
        g_free(changes->changed[version]);
        g_free(changes->confirmed[version]);
    }
    g_ptr_array_unref(changes->log);
    g_free(changes);
}

// The point that a step marks, if it is a changed one; else NULL.
static const Point *changed_point(const Changes *changes, int version, unsigned step)
{
    const Model *model = changes->models[version];
    guint32 point = model->steps[step].point;
    return model->steps[step].kind == STEP_POINT && changes->changed[version][point]
               ? &model->points[point]
               : NULL;
}

bool changes_saw_news(const Changes *changes)
{
    for (int version = 0; version < VERSION_COUNT; version++) {
        const Model *model = changes->models[version];
        for (unsigned step = 0; model && step < model->step_count; step++)
            if (model->fresh[step] & ~model->seen[step] &&
                changes->changed[version][model->steps[step].point])
                return true;
    }
    return false;
}

unsigned changes_keep_run(Changes *changes)
{
    GArray *reached = g_array_new(FALSE, FALSE, sizeof(bool *));
    for (int version = 0; version < VERSION_COUNT; version++) {
        Model *model = changes->models[version];
        for (unsigned step = 0; model && step < model->step_count; step++) {
            model->seen[step] |= model->fresh[step];
            bool *mark = &changes->confirmed[version][model->steps[step].point];
            if (model->fresh[step] && changed_point(changes, version, step) && !*mark)
                g_array_append_val(reached, mark);
        }
    }
    g_ptr_array_add(changes->log, reached);
    return changes->log->len - 1;
}

void changes_confirm(Changes *changes, unsigned run)
{
    const GArray *reached = changes->log->pdata[run];
    for (unsigned i = 0; i < reached->len; i++)
        *g_array_index(reached, bool *, i) = true;
}

bool changes_are_missed(const Changes *changes, bool of_person)
{
    for (int version = 0; version < (of_person ? VERSION_FAST : VERSION_COUNT); version++) {
        const Model *model = changes->models[version];
        for (unsigned step = 0; model && step < model->step_count; step++) {
            const Point *point = changed_point(changes, version, step);
            if (point && !model->seen[step] && !(of_person && point->is_generated))
                return true;
        }
    }
    return false;
}

Coverage *coverage_new(void)
{
    Coverage *coverage = g_new(Coverage, 1);
    *coverage = (Coverage){g_ptr_array_new_with_free_func(g_free),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    return coverage;
}

void coverage_free(Coverage *coverage)
{
    g_hash_table_unref(coverage->has_run);
    g_ptr_array_unref(coverage->lines);
    g_free(coverage);
}

void coverage_add(Coverage *coverage, const Changes *changes)
{
    g_autoptr(GHashTable) missed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (int version = 0; version < VERSION_FAST; version++) {
        const Model *model = changes->models[version];
        for (unsigned i = 0; model && i < model->point_count; i++) {
            const Point *point = &model->points[i];
            if (!changes->changed[version][i] || point->is_generated)
                continue;
            g_autofree char *place =
                g_strdup_printf("%s:%u", file_model_text(model->file, point->path), point->line);
            gpointer line = NULL;
            if (!g_hash_table_lookup_extended(coverage->has_run, place, &line, NULL)) {
                g_ptr_array_add(coverage->lines, line = g_steal_pointer(&place));
                g_hash_table_insert(coverage->has_run, line, NULL);
            }
            g_ptr_array_add(lines, line);
            if (!changes->confirmed[version][i])
                g_hash_table_add(missed, line);
        }
    }
    for (unsigned i = 0; i < lines->len; i++)
        if (!g_hash_table_contains(missed, lines->pdata[i]))
            g_hash_table_insert(coverage->has_run, lines->pdata[i], coverage);
}

GPtrArray *coverage_missed(const Coverage *coverage)
{
    GPtrArray *missed = g_ptr_array_new();
    for (unsigned i = 0; i < coverage->lines->len; i++)
        if (!g_hash_table_lookup(coverage->has_run, coverage->lines->pdata[i]))
            g_ptr_array_add(missed, coverage->lines->pdata[i]);
    return missed;
}

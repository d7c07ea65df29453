#include "runtime/model/machine.h"

enum { SETUP_STEP_LIMIT = 1 << 24 };

FileModel *file_model_new(GBytes *bytes)
{
    if (!bytes)
        return NULL;
    FileModel *file = g_new0(FileModel, 1);
    const ModelHeader *header = g_bytes_get_data(file->bytes = bytes, NULL);
    const guint8 *at = (const guint8 *)(header + 1);
    for (int table = 0; table < TABLE_COUNT; at += (header->bytes[table++] + 7) / 8 * 8)
        file->tables[table] = at;
    file->kernels = file->tables[TABLE_KERNELS];
    file->kernel_count = (unsigned)(header->bytes[TABLE_KERNELS] / sizeof(KernelModel));
    file->branches = file->tables[TABLE_BRANCHES];
    file->branch_count = (unsigned)(header->bytes[TABLE_BRANCHES] / sizeof(MacroBranch));
    return file;
}

void file_model_free(FileModel *file)
{
    if (file)
        g_bytes_unref(file->bytes);
    g_free(file);
}

const char *file_model_text(const FileModel *file, guint64 offset)
{
    return (const char *)file->tables[TABLE_TEXT] + offset;
}

const KernelModel *file_model_kernel(const FileModel *file, const char *name)
{
    for (unsigned i = 0; file && i < file->kernel_count; i++)
        if (g_str_equal(file_model_text(file, file->kernels[i].name), name))
            return &file->kernels[i];
    return NULL;
}

static const BuiltIn *find_built_in(const char *name)
{
    static const char *const accuracies[] = {"native_", "half_", "fast_"};
    const BuiltIn *const tables[] = {work_item_built_ins, number_built_ins};
    for (size_t i = 0; i < G_N_ELEMENTS(accuracies); i++)
        name += g_str_has_prefix(name, accuracies[i]) ? strlen(accuracies[i]) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const BuiltIn *row = tables[i]; row->name; row++) {
            size_t length = strcspn(row->name, "*");
            if (strncmp(row->name, name, length) == 0 && (row->name[length] || !name[length]))
                return row;
        }
    }
    return NULL;
}

static void run_setup(Model *model)
{
    const KernelModel *kernel = model->kernel;
    model->constants = g_new0(guint8 *, kernel->count[TABLE_REGIONS] + 1);
    for (unsigned i = 0; i < kernel->count[TABLE_REGIONS]; i++)
        if (model->regions[i].kind == REGION_CONSTANT)
            model->constants[i] = g_malloc0(model->regions[i].size + 1);
    model->frame = g_malloc0(kernel->setup_frame_bytes);
    Machine machine = {.model = model, .step_limit = SETUP_STEP_LIMIT};
    Item item = {.frame = model->frame, .next = kernel->setup};
    areas_open(&machine, false);
    machine_resume(&machine, &item);
    areas_close(&machine);
    model->setup_is_approximate = machine.run.fault || machine.run.is_approximate;
}

Model *model_new(const FileModel *file, const char *kernel_name)
{
    const KernelModel *kernel = file_model_kernel(file, kernel_name);
    if (!kernel || kernel->count[TABLE_STEPS] == 0)
        return NULL;
    unsigned count = kernel->count[TABLE_STEPS];
    Model *model = g_new(Model, 1);
    *model = (Model){
        .file = file,
        .kernel = kernel,
        .steps = (const Step *)file->tables[TABLE_STEPS] + kernel->first[TABLE_STEPS],
        .points = (const Point *)file->tables[TABLE_POINTS] + kernel->first[TABLE_POINTS],
        .regions = (const Region *)file->tables[TABLE_REGIONS] + kernel->first[TABLE_REGIONS],
        .step_count = count,
        .point_count = kernel->count[TABLE_POINTS],
        .fresh = g_new0(guint8, count),
        .seen = g_new0(guint8, count),
        .approach_of = g_new0(unsigned, count),
        .approaches = g_array_new(FALSE, TRUE, sizeof(Approach)),
        .built_ins = g_new0(const BuiltIn *, count)};
    unsigned comparisons = 0;
    for (unsigned i = 0; i < count; i++) {
        const Step *step = &model->steps[i];
        if (step_compares(step))
            model->approach_of[i] = comparisons++;
        if (step->kind == STEP_BUILT_IN)
            model->built_ins[i] = find_built_in(file_model_text(file, (guint64)step->detail));
        model->has_barriers |= model->built_ins[i] && built_in_waits(model->built_ins[i]);
    }
    g_array_set_size(model->approaches, comparisons);
    run_setup(model);
    return model;
}

void model_free(Model *model)
{
    for (unsigned i = 0; i < model->kernel->count[TABLE_REGIONS]; i++)
        g_free(model->constants[i]);
    g_free(model->constants);
    g_free(model->frame);
    g_free(model->built_ins);
    g_array_unref(model->approaches);
    g_free(model->approach_of);
    g_free(model->seen);
    g_free(model->fresh);
    g_free(model);
}

bool model_saw_news(const Model *model)
{
    for (unsigned i = 0; i < model->step_count; i++)
        if (model->fresh[i] & ~model->seen[i])
            return true;
    return false;
}

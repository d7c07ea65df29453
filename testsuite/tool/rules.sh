#!/bin/bash
# Turning rules off, and applying the fixes that a SARIF report offers.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

for rule in divergent-barrier local-race uninitialised-read out-of-bounds type-punning misaligned-cast; do
    file=$TESTSUITE/cases/rules/${rule//-/_}.cl
    expect 1 clrewrite check "$file" --disable all
    has stderr "[$rule]"
    clrewrite check "$file" --disable "all,$rule" 2>stderr || true
    lacks stderr "[$rule]"
    expect 1 clrewrite check "$file" --disable "all,$rule" --enable "$rule"
    sed "s,\$, // NOLINT($rule)," "$file" >silenced.cl
    clrewrite check silenced.cl --disable all 2>stderr || true
    lacks stderr "[$rule]"
done

printf '%s\r\n' \
    '__kernel void k(__global int *data, __local int *a, __local int *b)' \
    '{' \
    '	int l = get_local_id(0);' \
    '	a[l] = data[l];' \
    '	b[l] = a[l ^ 1];' \
    '	/* é */ barrier(CLK_GLOBAL_MEM_FENCE);' \
    '	data[l] = b[l ^ 2];' \
    '}' >racy.cl
expect 0 clrewrite racy.cl -o out.cl
lacks out.cl CLK_LOCAL_MEM_FENCE
printf '%s\r\n' \
    '__kernel void k(__global int *data, __local int *a, __local int *b)' \
    '{' \
    '	int l = get_local_id(0);' \
    '	a[l] = data[l];' \
    '	barrier(CLK_LOCAL_MEM_FENCE);' \
    '	b[l] = a[l ^ 1];' \
    '	/* é */ barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);' \
    '	data[l] = b[l ^ 2];' \
    '}' >wanted.cl
expect 1 clrewrite check racy.cl --format=sarif
jq -j --rawfile source racy.cl '
    reduce ([.runs[0].results[].fixes[0].artifactChanges[0].replacements[0]] | reverse[]) as $fix
        ($source | split("\n");
         .[$fix.deletedRegion.startLine - 1] |= .[:$fix.deletedRegion.startColumn - 1] +
             $fix.insertedContent.text + .[$fix.deletedRegion.endColumn - 1:]) | join("\n")' stdout >fixed.cl
same wanted.cl fixed.cl
expect 0 clrewrite check fixed.cl

# Where only some work-items arrive, a barrier would be a new fault.
cat >guarded.cl <<'END'
__kernel void k(__global int *data, __local int *a, int n)
{
    int l = get_local_id(0);
    if (l < n) {
        a[l] = data[l];
        data[l] = a[l ^ 1];
    }
}
END
expect 1 clrewrite check guarded.cl
lacks stderr 'fix:'

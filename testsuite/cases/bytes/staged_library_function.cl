// Only a kernel may declare local memory, even if nothing in this file calls the function.
// flags: --enable stage-local -cl-std=CL2.0
// cannot run: it has no kernel
// expect: lacks clrw_gather
__global const uchar *__global records;

uint record_sum(void)
{
    uint sum = 0;
    for (int i = 0; i < 1024; i++) // expect: here a function that others call
        sum += records[get_global_id(0) * 1024 + i];
    return sum;
}

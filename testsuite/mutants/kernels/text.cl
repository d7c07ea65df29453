// Upper case for the first letter of each word.
__kernel void text(__global char *lines, __global int *words, int length)
{
    __global char *line = lines + get_global_id(0) * length;
    int count = 0;
    bool starts = true;
    for (int i = 0; i < length && line[i] != 0; i++) {
        char c = line[i];
        if (starts && c >= 97 && c <= 122)
            line[i] = c - 32;
        count += starts && c != 32;
        starts = c == 32 || c == 10;
    }
    words[get_global_id(0)] = count;
}

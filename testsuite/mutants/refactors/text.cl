__kernel void text(__global char *lines, __global int *words, int length)
{
    __global char *at = lines + get_global_id(0) * length, *end = at + length;
    int count = 0;
    for (bool starts = true; at < end && *at; at++) {
        char c = *at;
        if (starts && (uchar)(c - 'a') < 26)
            *at = c & ~32;
        count += starts && c != ' ';
        starts = c == ' ' || c == '\n';
    }
    words[get_global_id(0)] = count;
}

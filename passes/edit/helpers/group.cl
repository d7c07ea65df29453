// This work-item's number in its group, and how many there are, for a group of any shape.
CLRW_INLINE uint clrw_item(void)
{
    return ((uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1)) *
               (uint)get_local_size(0) + (uint)get_local_id(0);
}
CLRW_INLINE uint clrw_items(void)
{
    return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}
// Stands in for a wait: the group's copying is done, and all its work-items see the result.
CLRW_INLINE void clrw_finish_copies(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

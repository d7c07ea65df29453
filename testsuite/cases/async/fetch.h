async_work_group_copy(tile, src, 512, 0);

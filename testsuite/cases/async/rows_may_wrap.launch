[edges]
global = 8
local = 8
rows = 0 | 5
half_way = 8 | 2147483649
pitch = -8 | -3 | 0 | 9
src = iota(128)
dst = zeros(64)

[never_set]
kernel = never_set
n = 0 | 1 | 3
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[released]
kernel = released
n = 0 | 1 | 3
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[count]
global = 4
local = 4
n = 256
spread = 0
in = random(global * n)
out = zeros(global * n)

[edges]
global = 6, 2
local = 3, 2
n = 128 | 200 | 272
spread = 0 | 61
in = random(global * n)
out = random(global * n) | same(in)

[group_too_large]
global = 300
local = 300
n = 64
spread = 0
in = random(global * n)
out = random(global * n)

[count]
n = 4
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)

[edges]
n = 0 | 2 | 4
kernel.options = -DTYPE=int | -DTYPE=uint
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)

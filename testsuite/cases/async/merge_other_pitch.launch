[count]
n = 4
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)

[edges]
n = 4
kernel.options = -DPITCH=32 | -DPITCH=16 | -DPITCH=0
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)

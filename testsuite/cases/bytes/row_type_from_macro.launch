[edges]
global = 5
local = 5
n = 37 | 64
in = random(global * 128)
out = zeros(global)
kernel.options = -DWIDTH=64 | -DWIDTH=128

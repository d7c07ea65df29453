[edges]
stride = 1 | 8
side = 7 | 64
global = 5
in = random(global * stride + side)
out = zeros(global)

[speed]
stride = 1
side = 64
global = 8388608
local = 256
in = random(global * stride + side)
out = zeros(global)

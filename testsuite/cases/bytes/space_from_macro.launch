[count]
global = 4
local = 4
n = 256
in = random(global * n)
out = zeros(global)
kernel.options = -DSPACE=__global

[edges]
global = 5
local = 5
n = 37
in = random(global * n)
out = zeros(global)
kernel.options = -DSPACE=__global | -DSPACE=__constant

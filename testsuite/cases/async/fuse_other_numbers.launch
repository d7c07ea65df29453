[edges]
kernel.options = -DROWS=5 -DPITCH=9 | -DROWS=4 -DPITCH=3 | -DROWS=2.5f -DPITCH=8
global = 8
local = 8
src = iota(128)
dst = zeros(64)

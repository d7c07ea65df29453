[array_of_arrays]
kernel = array_of_arrays
n = 15
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[untyped]
kernel = untyped
n = 15
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

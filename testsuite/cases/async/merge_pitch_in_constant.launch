[rows]
kernel = rows
kernel.options = -DP=32 | -DP=16
n = 4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[pair]
kernel = pair
kernel.options = -DP=32 | -DP=16
n = 4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[own_constant]
kernel = own_constant
kernel.options = -DP=32 | -DP=16
n = 4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

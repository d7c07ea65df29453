[count]
global = 4
local = 4
n = 64
narrow = random(global * n * 3)
wide = random(global * n * 8)
out = zeros(global)

[edges]
global = 1 | 2 | 5
local = 1
n = 1 | 3 | 4 | 5 | 6 | 7 | 8
narrow = random(global * n * 3)
wide = random(global * n * 8)
out = zeros(global)

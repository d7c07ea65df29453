[edges]
global = 5
local = 5
n = 0 | 3 | 37 | 67
in = random(global * n * 4)
out = zeros(global)

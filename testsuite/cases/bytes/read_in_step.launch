[edges]
global = 5
local = 5
n = 0 | 3 | 37 | 67
in = random(global * n)
out = zeros(global)

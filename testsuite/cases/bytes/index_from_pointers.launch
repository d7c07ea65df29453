[edges]
global = 5
local = 5
n = 37
in = random(global * n)
out = zeros(global)

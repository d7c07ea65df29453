[edges]
global = 5
local = 5
n = 0
in = random(global * 17)
out = zeros(global)

[edges]
global = 5
local = 5
n = 0 | 3 | 64 | 67
data = random(global * (n + 1))

[count]
global = 4
local = 4
n = 256
p = random(global * (n + 8))
out = zeros(global)

[edges]
global = 5
n = 0 | 35 | 301
p = random(global * (n + 8))
out = zeros(global)

[count]
global = 4
local = 4
n = 256
in = random(global * 32)
out = random(global * 16)

[edges]
global = 5
local = 5
n = 0 | 3
in = random(global * 32)
out = random(global * 16)

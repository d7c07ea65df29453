[count]
global = 2
local = 2
n = 256
text = random(global * n, 1, 127)
out = zeros(global)

[edges]
global = 16
n = 1 | 32 | 33 | 49 | 301
text = random(global * n, 1, 127) | random(global * n, 0, 60)
out = zeros(global)

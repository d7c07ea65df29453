[guarded]
kernel = guarded
global = 4
local = 4
n = 5 | 100
items = 3
in = random(global * n)
out = zeros(global)

[crowded]
kernel = crowded
global = 4
local = 4
n = 5 | 100
in = random(global * n)
out = zeros(global)

[count]
kernel = k
n = 4
global = 64
local = 32
src = random(global * 4, 0, 9999)
dst = zeros(global)

[started_together]
kernel = started_together
n = 4
global = 32
local = 32
src = random(96, 0, 9999)
dst = zeros(global)

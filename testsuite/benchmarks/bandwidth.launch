[speed]
global = 2097152
local = 256
in = random(global * 16)
out = zeros(global)

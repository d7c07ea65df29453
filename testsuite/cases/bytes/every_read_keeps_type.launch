[edges]
global = 5
local = 5
n = 1
in = random(global * 16)
out = zeros(global)
kernel.options = -DT=uchar | -DT=ushort

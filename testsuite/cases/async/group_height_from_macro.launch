[two_rows]
kernel.options = -DBY=2
global = 64, 2
local = 32, 2
src = random(128, 0, 99)
dst = zeros(64)

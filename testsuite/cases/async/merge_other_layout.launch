[count]
n = 1
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)

[edges]
n = 1
kernel.options = -DSHARED | -DAPART
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)

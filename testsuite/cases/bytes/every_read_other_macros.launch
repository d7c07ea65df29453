[count]
global = 4
local = 4
n = 3
in = random(global * 16)
out = random(global * 16)
kernel.options = -DT=uchar -DAT=1 -DSPACE=__global

[edges]
global = 5
local = 5
n = 1
in = random(global * 16)
out = random(global * 16)
kernel.options = -DT=char -DAT=2 -DSPACE=__global | -DT=uint -DAT=1+1 -DSPACE=__constant

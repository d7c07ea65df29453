[pointer]
kernel = pointer
kernel.options = -DRESULT=n
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[literal]
kernel = literal
kernel.options = -DRESULT=n
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[pasted]
kernel = pasted
kernel.options = -DRESULT=n
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[from_host]
kernel = from_host
kernel.options = -DRESULT=n | -DRESULT=total
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

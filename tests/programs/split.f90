! Splits its time among two loops, and prints the processor time that each took.
program split
  real(8) :: x = 1, start, middle, last
  call cpu_time(start)
  middle = start
  do while (middle < start + 0.7)
    call heavy(x, 1000000)
    call cpu_time(middle)
  end do
  last = middle
  do while (last < middle + 0.3)
    call light(x, 1000000)
    call cpu_time(last)
  end do
  if (x > 0) print '(a, f9.6)', 'heavy ', middle - start, 'light ', last - middle
end program

subroutine heavy(x, n)
  real(8) :: x
  do i = 1, n ! heavy
    x = x * 0.999d0 + 0.1d0
  end do
end subroutine

subroutine light(x, n)
  real(8) :: x
  do i = 1, n ! light
    x = x * 0.998d0 + 0.2d0
  end do
end subroutine
